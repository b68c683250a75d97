<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/solvarium/Solvarium">
    <file>examples/sudoku/ai-escargot.sdk</file>
    <file>examples/sudoku/easy.sdk</file>
    <file>examples/sudoku/expert.sdk</file>
    <file>examples/sudoku/jigsaw.sdk</file>
    <file>examples/sudoku/killer.sdk</file>
    <file>examples/sudoku/sixteen.sdk</file>
    <file>examples/sudoku/sixty-puzzles.sdm</file>
  </gresource>
  <gresource prefix="/io/github/solvarium/Solvarium/icons/scalable/actions">
    <file alias="sv-sudoku-cage-symbolic.svg">icons/sv-sudoku-cage-symbolic.svg</file>
    <file alias="sv-sudoku-region-symbolic.svg">icons/sv-sudoku-region-symbolic.svg</file>
    <file alias="sv-sudoku-entry-symbolic.svg">icons/sv-sudoku-entry-symbolic.svg</file>
    <file alias="sv-sudoku-given-symbolic.svg">icons/sv-sudoku-given-symbolic.svg</file>
    <file alias="sv-sudoku-marks-symbolic.svg">icons/sv-sudoku-marks-symbolic.svg</file>
  </gresource>
</gresources>
