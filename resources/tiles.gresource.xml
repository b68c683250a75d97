<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/solvarium/Solvarium">
    <file>examples/tiles/eight.tiles</file>
    <file>examples/tiles/fifty.tiles</file>
    <file>examples/tiles/fourteen-fifteen.tiles</file>
    <file>examples/tiles/hardest-eight.tiles</file>
    <file>examples/tiles/korf-1.tiles</file>
    <file>examples/tiles/twenty-four.tiles</file>
  </gresource>
  <gresource prefix="/io/github/solvarium/Solvarium/icons/scalable/actions">
    <file alias="sv-swap-symbolic.svg">icons/sv-swap-symbolic.svg</file>
  </gresource>
</gresources>
