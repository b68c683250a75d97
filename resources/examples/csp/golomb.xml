<instance format="XCSP3" type="COP">
  <!-- The shortest ruler with six marks on which no two distances are the same. -->
  <variables>
    <array id="mark" size="[6]"> 0..24 </array>
  </variables>
  <constraints>
    <intension> eq(mark[0],0) </intension>
    <ordered>
      <list> mark[] </list>
      <operator> lt </operator>
    </ordered>
    <allDifferent>
      sub(mark[1],mark[0])
      sub(mark[2],mark[0]) sub(mark[2],mark[1])
      sub(mark[3],mark[0]) sub(mark[3],mark[1]) sub(mark[3],mark[2])
      sub(mark[4],mark[0]) sub(mark[4],mark[1]) sub(mark[4],mark[2]) sub(mark[4],mark[3])
      sub(mark[5],mark[0]) sub(mark[5],mark[1]) sub(mark[5],mark[2]) sub(mark[5],mark[3]) sub(mark[5],mark[4])
    </allDifferent>
  </constraints>
  <objectives>
    <minimize> mark[5] </minimize>
  </objectives>
</instance>
