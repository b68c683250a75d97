<instance format="XCSP3" type="CSP">
  <variables>
    <var id="WA" type="symbolic"> red green blue </var>
    <var id="NT" type="symbolic"> red green blue </var>
    <var id="SA" type="symbolic"> red green blue </var>
    <var id="Q" type="symbolic"> red green blue </var>
    <var id="NSW" type="symbolic"> red green blue </var>
    <var id="V" type="symbolic"> red green blue </var>
    <var id="T" type="symbolic"> red green blue </var>
  </variables>
  <constraints>
    <intension> ne(WA,NT) </intension>
    <intension> ne(WA,SA) </intension>
    <intension> ne(NT,SA) </intension>
    <intension> ne(NT,Q) </intension>
    <intension> ne(SA,Q) </intension>
    <intension> ne(SA,NSW) </intension>
    <intension> ne(SA,V) </intension>
    <intension> ne(Q,NSW) </intension>
    <intension> ne(NSW,V) </intension>
  </constraints>
</instance>
<!-- solvarium version="2"
  WA -270 -50
  NT -50 -150
  SA -30 10
  Q 210 -130
  NSW 260 10
  V 170 130
  T -110 150
-->
