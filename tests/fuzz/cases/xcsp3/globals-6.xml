<instance>
<variables><var id="a">0..3</var><var id="b" as="a"/><var id="c" as="a"/><var id="d" as="a"/><var id="e" as="a"/><var id="f" as="a"/></variables>
<constraints>
<circuit><list startIndex='-1'>a b c d e</list><size>d</size></circuit>
<instantiation><list>b c</list><values>3x2</values></instantiation>
<clause>a not(d) not(e)</clause>
<regular><list>c f e d</list><transitions>(p,0,r)(p,1,p)(p,-1,r)(q,1,p)(q,-1,p)(q,2,p)(r,0,p)(r,3,p)</transitions><start>p</start><final>q q</final></regular>
<mdd><list>c e e</list><transitions>(r,0,m)(r,2,n)(m,2,x)(m,1,y)(n,2,y)(x,2,t)(y,2,t)(y,1,t)</transitions></mdd>
<slide circular='true'><list offset='2'>a b c d e f</list><intension>ge(add(%0,%1),add(%2,1))</intension></slide>
<extension><list>e f d</list><supports>(1,*,3)(1,3,1)(*,2,0)(0,0,*)</supports></extension>
<extension><list>a d a</list><conflicts>(2,*,1)(1,1,2)(*,2,-1)</conflicts></extension>
</constraints>
</instance>
