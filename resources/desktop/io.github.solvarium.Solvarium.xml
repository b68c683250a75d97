<?xml version="1.0" encoding="UTF-8"?>
<!-- The kinds of file that Solvarium opens. Where a suffix is common, the content decides. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-xcsp+xml">
    <comment>XCSP constraint problem</comment>
    <sub-class-of type="application/xml"/>
    <magic priority="60"><match type="string" offset="0:256" value="&lt;instance format=&quot;XCSP3"/></magic>
    <glob pattern="*.xcsp"/>
  </mime-type>
  <mime-type type="text/x-flatzinc">
    <comment>FlatZinc model</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.fzn"/>
  </mime-type>
  <mime-type type="text/x-minizinc">
    <comment>MiniZinc model</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mzn"/>
  </mime-type>
  <mime-type type="text/x-dimacs-graph">
    <comment>DIMACS graph</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.col"/>
  </mime-type>
  <mime-type type="text/x-sudoku">
    <comment>Sudoku puzzles</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.sdk"/>
    <glob pattern="*.sdm"/>
  </mime-type>
  <mime-type type="chemical/x-xyz">
    <comment>XYZ coordinates</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.xyz"/>
  </mime-type>
  <mime-type type="chemical/x-mdl-sdfile">
    <comment>SDF molecules</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.sdf"/>
  </mime-type>
  <mime-type type="chemical/x-mdl-molfile">
    <comment>MOL molecule</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mol"/>
  </mime-type>
  <mime-type type="chemical/x-mol2">
    <comment>MOL2 molecules</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mol2"/>
  </mime-type>
  <mime-type type="text/x-pep">
    <comment>Numerical P system</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.pep"/>
  </mime-type>
  <mime-type type="text/x-solvarium-arena">
    <comment>Robot arena</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.arena"/>
  </mime-type>
  <mime-type type="text/x-movingai-map">
    <comment>Moving AI map</comment>
    <sub-class-of type="text/plain"/>
    <magic><match type="string" offset="0" value="type octile"/></magic>
  </mime-type>
  <mime-type type="text/x-movingai-scenario">
    <comment>Moving AI scenario</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.scen"/>
  </mime-type>
  <mime-type type="text/x-solvarium-tiles">
    <comment>Sliding-tile puzzles</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.tiles"/>
  </mime-type>
</mime-info>
