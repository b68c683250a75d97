<instance format="XCSP3" type="CSP">
  <variables>
    <var id="Algebra"> 1..5 </var>
    <var id="Biology"> 1..5 </var>
    <var id="Chemistry"> 1..5 </var>
    <var id="French"> 1..5 </var>
    <var id="History"> 1..5 </var>
    <var id="Music"> 1..5 </var>
    <var id="Physics"> 1..5 </var>
    <var id="Statistics"> 1..5 </var>
  </variables>
  <constraints>
    <allDifferent> Algebra Physics Statistics Chemistry </allDifferent>
    <intension> ne(Biology,Chemistry) </intension>
    <intension> ne(French,History) </intension>
    <intension> ne(History,Music) </intension>
    <intension> ne(French,Music) </intension>
    <intension> ne(Biology,Statistics) </intension>
    <intension> lt(Statistics,Algebra) </intension>
    <intension> gt(dist(Chemistry,Physics),1) </intension>
    <intension> lt(Music,Biology) </intension>
    <intension> gt(French,3) </intension>
    <intension> gt(Algebra,French) </intension>
    <intension> lt(History,Music) </intension>
  </constraints>
  <solvarium version="1">
    Algebra 0 0
    Biology 480 300
    Chemistry 480 130
    French 250 -10
    History 500 -10
    Music 720 130
    Physics 240 330
    Statistics 0 250
  </solvarium>
</instance>
