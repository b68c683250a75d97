<instance>
<variables><var id="a">0..3</var><var id="b" as="a"/><var id="c" as="a"/><var id="d" as="a"/><var id="e" as="a"/><var id="f" as="a"/></variables>
<constraints>
<element><list>c d b</list><value>c</value></element>
<element><matrix startRowIndex='1'>(a,c,2)(e,-1,e)</matrix><index>d a</index><value>b</value></element>
<element><matrix startColIndex='1'>(-1,0)(-1,-1)</matrix><index>f b</index><value>d</value></element>
<channel>a b c f</channel>
<channel><list startIndex='1'>a b c</list><list>d e f</list></channel>
<channel><list>a b</list><list>d e e</list></channel>
<channel><list>f d e</list><value>b</value></channel>
<noOverlap zeroIgnored='false'><origins>a b c d</origins><lengths>1 1 1 e</lengths></noOverlap>
<noOverlap zeroIgnored='true'><origins>(a,b)(c,d)(d,f)</origins><lengths>(3,1)(2,1)(1,1)</lengths></noOverlap>
</constraints>
<objectives><minimize type="nValues">a b c</minimize></objectives>
</instance>
