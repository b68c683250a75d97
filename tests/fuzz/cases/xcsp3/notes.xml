<instance><variables><var id="é">1..2</var><var id="e">1..2</var><array id="ü" size="[2]">1..2</array></variables></instance>
<!-- solvarium version="2" colours="fewest"
  e 1 2
-->
