<instance format="XCSP3" type="CSP">
<variables><array id="x" size="[2][3]"><domain for="x[0][]">1..3</domain><domain for="others">0 5</domain></array>
<var id="c" type="symbolic">red green</var></variables>
<constraints><block><allDifferent><matrix>x[][]</matrix></allDifferent></block>
<group><extension><list>%0 %...</list><supports>(1,*)(2,0)</supports></extension><args>x[0][0..1]</args><args>x[][2]</args></group>
<extension><list>c</list><conflicts>red</conflicts></extension></constraints>
<solvarium version="1">c 10 20.5</solvarium>
</instance>
