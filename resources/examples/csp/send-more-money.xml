<instance format="XCSP3" type="CSP">
  <variables>
    <var id="S"> 1..9 </var>
    <var id="E"> 0..9 </var>
    <var id="N"> 0..9 </var>
    <var id="D"> 0..9 </var>
    <var id="M"> 1..9 </var>
    <var id="O"> 0..9 </var>
    <var id="R"> 0..9 </var>
    <var id="Y"> 0..9 </var>
    <var id="carry1"> 0 1 </var>
    <var id="carry2"> 0 1 </var>
    <var id="carry3"> 0 1 </var>
  </variables>
  <constraints>
    <allDifferent> S E N D M O R Y </allDifferent>
    <intension> eq(add(D,E),add(Y,mul(10,carry1))) </intension>
    <intension> eq(add(N,R,carry1),add(E,mul(10,carry2))) </intension>
    <intension> eq(add(E,O,carry2),add(N,mul(10,carry3))) </intension>
    <intension> eq(add(S,M,carry3),add(O,mul(10,M))) </intension>
  </constraints>
</instance>
<!-- solvarium version="2"
  S 0 0
  E 380 0
  N 190 0
  D 680 0
  M 0 170
  O 0 340
  R 380 360
  Y 680 190
  carry1 600 360
  carry2 280 250
  carry3 170 360
-->
