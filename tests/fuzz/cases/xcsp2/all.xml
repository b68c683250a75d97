<instance><presentation format="XCSP 2.1" type="CSP"/>
<domains><domain name="D" nbValues="3">0..2</domain></domains>
<variables><variable name="A" domain="D"/><variable name="B" domain="D"/></variables>
<relations><relation name="R" arity="2" nbTuples="2" semantics="supports">0 1|2 2</relation></relations>
<predicates><predicate name="P"><parameters>int X int Y</parameters><expression><functional>ne(abs(X),Y)</functional></expression></predicate></predicates>
<constraints>
<constraint name="C" arity="2" scope="A B" reference="R"/>
<constraint scope="A" reference="P"><parameters>A 3</parameters></constraint>
<constraint scope="A B" reference="global:allDifferent"><parameters>[ A B ]</parameters></constraint>
<constraint scope="A B" reference="global:weightedSum"><parameters>[ { 1 A } { 2 B } ] <ge/> 5</parameters></constraint>
<constraint scope="A B" reference="global:element"><parameters>A [ B 2 ] 2</parameters></constraint>
<constraint scope="A B" reference="global:cumulative"><parameters>[ { A 2 <nil/> 1 } { <nil/> 1 B 1 } ] 1</parameters></constraint>
</constraints></instance>
