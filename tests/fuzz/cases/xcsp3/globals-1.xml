<instance>
<variables><var id="a">0..3</var><var id="b" as="a"/><var id="c" as="a"/><var id="d" as="a"/><var id="e" as="a"/><var id="f" as="a"/></variables>
<constraints>
<intension>in(if(eq(a,0),a,0),set(0,d))</intension>
<intension>eq(f,add(b,-1))</intension>
<intension>or(lt(d,d),in(if(eq(d,0),f,-1),set(2,a)))</intension>
<intension>iff(lt(a,a),in(add(f,-1),set(0,f)))</intension>
<allDifferent>e d add(e,-1) add(b,2)</allDifferent>
<allDifferent>a b c d e</allDifferent>
<allDifferent><list>b d add(a,0)</list><except>2</except></allDifferent>
<allDifferent><list>f a</list><list>b f</list><list>f c</list><except>(1,3)</except></allDifferent>
<allEqual>add(f,2) if(eq(d,2),f,-1) add(c,2)</allEqual>
</constraints>
</instance>
