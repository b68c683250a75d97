<instance format="XCSP3" type="CSP">
  <variables>
    <var id="red"> 1..5 </var>
    <var id="green"> 1..5 </var>
    <var id="ivory"> 1..5 </var>
    <var id="yellow"> 1..5 </var>
    <var id="blue"> 1..5 </var>
    <var id="English"> 1..5 </var>
    <var id="Spanish"> 1..5 </var>
    <var id="Ukrainian"> 1..5 </var>
    <var id="Norwegian"> 1..5 </var>
    <var id="Japanese"> 1..5 </var>
    <var id="coffee"> 1..5 </var>
    <var id="tea"> 1..5 </var>
    <var id="milk"> 1..5 </var>
    <var id="juice"> 1..5 </var>
    <var id="water"> 1..5 </var>
    <var id="dog"> 1..5 </var>
    <var id="snails"> 1..5 </var>
    <var id="fox"> 1..5 </var>
    <var id="horse"> 1..5 </var>
    <var id="zebra"> 1..5 </var>
    <var id="OldGold"> 1..5 </var>
    <var id="Kools"> 1..5 </var>
    <var id="Chesterfield"> 1..5 </var>
    <var id="LuckyStrike"> 1..5 </var>
    <var id="Parliament"> 1..5 </var>
  </variables>
  <constraints>
    <allDifferent> red green ivory yellow blue </allDifferent>
    <allDifferent> English Spanish Ukrainian Norwegian Japanese </allDifferent>
    <allDifferent> coffee tea milk juice water </allDifferent>
    <allDifferent> dog snails fox horse zebra </allDifferent>
    <allDifferent> OldGold Kools Chesterfield LuckyStrike Parliament </allDifferent>
    <intension> eq(English,red) </intension>
    <intension> eq(Spanish,dog) </intension>
    <intension> eq(coffee,green) </intension>
    <intension> eq(Ukrainian,tea) </intension>
    <intension> eq(green,add(ivory,1)) </intension>
    <intension> eq(OldGold,snails) </intension>
    <intension> eq(Kools,yellow) </intension>
    <intension> eq(milk,3) </intension>
    <intension> eq(Norwegian,1) </intension>
    <intension> eq(dist(Chesterfield,fox),1) </intension>
    <intension> eq(dist(Kools,horse),1) </intension>
    <intension> eq(LuckyStrike,juice) </intension>
    <intension> eq(Japanese,Parliament) </intension>
    <intension> eq(dist(Norwegian,blue),1) </intension>
  </constraints>
</instance>
<!-- solvarium version="2"
  red 0 0
  green 190 0
  ivory 380 0
  yellow 570 0
  blue 760 0
  English 0 104
  Spanish 190 104
  Ukrainian 380 104
  Norwegian 570 104
  Japanese 760 104
  coffee 0 208
  tea 190 208
  milk 380 208
  juice 570 208
  water 760 208
  dog 0 312
  snails 190 312
  fox 380 312
  horse 570 312
  zebra 760 312
  OldGold 0 416
  Kools 190 416
  Chesterfield 380 416
  LuckyStrike 570 416
  Parliament 760 416
-->
