<instance>
<variables><var id="a">0..3</var><var id="b" as="a"/><var id="c" as="a"/><var id="d" as="a"/><var id="e" as="a"/><var id="f" as="a"/></variables>
<constraints>
<count><list>a d add(e,2) b</list><values>2 d</values><condition>(notin,{0,2})</condition></count>
<nValues><list>c d add(a,2) e</list><condition>(in,1..3)</condition></nValues>
<nValues><list>d mul(e,9) a</list><except>-1</except><condition>(eq,e)</condition></nValues>
<cardinality><list>e b a e</list><values closed='false'>0 1 a</values><occurs>f 0..1 1</occurs></cardinality>
<minimum><list>d a c</list><condition>(eq,c)</condition></minimum>
<maximum><list>e b c</list><condition>(in,1..3)</condition></maximum>
<element><list startIndex='-1'>b c 2 b</list><index>f</index><value>c</value></element>
<element><list>2 2 0</list><index>d</index><value>f</value></element>
<element><list>c d d</list><index>a</index><condition>(ge,0)</condition></element>
</constraints>
<objectives><maximize>add(a,b)</maximize></objectives>
</instance>
