<instance>
<variables><var id="a">0..3</var><var id="b" as="a"/><var id="c" as="a"/><var id="d" as="a"/><var id="e" as="a"/><var id="f" as="a"/></variables>
<constraints>
<allEqual><list>d e add(e,-1)</list><except>0 -1</except></allEqual>
<ordered><list>f d add(f,-1)</list><operator>ge</operator></ordered>
<ordered><list>e f f</list><lengths>2 c</lengths><operator>lt</operator></ordered>
<lex><list>d f if(eq(a,-1),e,0)</list><list>c d f</list><operator>lt</operator></lex>
<lex><matrix>(a,b,c)(d,e,d)</matrix><operator>lt</operator></lex>
<precedence><list>c f e e</list><values covered='false'>0 2 1</values></precedence>
<precedence>f b b</precedence>
<sum><list>if(eq(b,-1),b,2) if(eq(b,0),e,0) if(eq(c,0),c,2) e e</list><coeffs>2 -1 0 2 e</coeffs><condition>(eq,e)</condition></sum>
<sum><list>a b c d e f</list><condition>(eq,d)</condition></sum>
</constraints>
<objectives><minimize type="sum"><list>a b</list><coeffs>2 -1</coeffs></minimize></objectives>
</instance>
