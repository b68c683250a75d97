<instance>
<variables><var id="a">0..3</var><var id="b" as="a"/><var id="c" as="a"/><var id="d" as="a"/><var id="e" as="a"/><var id="f" as="a"/></variables>
<constraints>
<cumulative><origins>a b c f</origins><lengths>2 1 2 b</lengths><heights>1 2 1 1</heights><condition>(le,a)</condition></cumulative>
<cumulative><origins>a b c d</origins><lengths>1 2 1 1</lengths><ends>c add(b,2) add(f,-1) add(d,1)</ends><heights>2 2 2 2</heights><condition>(lt,4)</condition></cumulative>
<cumulative><origins>a b c d e</origins><lengths>1 2 3 1 2</lengths><heights>1 2 1 1 1</heights><condition>(le,3)</condition></cumulative>
<binPacking><list>e a e b</list><sizes>3 1 2 2</sizes><condition>(eq,f)</condition></binPacking>
<binPacking><list>e e a</list><sizes>2 1 2</sizes><loads>b c</loads></binPacking>
<binPacking><list>a b e</list><sizes>3 1 2</sizes><limits>2 e 2 1</limits></binPacking>
<binPacking><list>d a f</list><sizes>2 1 2</sizes><conditions startIndex='1'>(in,1..3)(notin,{0,2})</conditions></binPacking>
<knapsack><list>a c e</list><weights>2 2 1</weights><condition>(lt,-1)</condition><profits>2 2 3</profits><condition>(eq,c)</condition></knapsack>
<circuit>a b c d</circuit>
</constraints>
<objectives><maximize type="product">a b</maximize></objectives>
</instance>
