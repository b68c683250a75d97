<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/solvarium/Solvarium">
    <file>style.css</file>
    <file alias="icons/scalable/apps/io.github.solvarium.Solvarium.svg">icons/io.github.solvarium.Solvarium.svg</file>
    <file alias="icons/scalable/apps/io.github.solvarium.Solvarium-symbolic.svg">icons/io.github.solvarium.Solvarium-symbolic.svg</file>
  </gresource>
  <gresource prefix="/io/github/solvarium/Solvarium/icons/scalable/actions">
    <file alias="sv-drawer-symbolic.svg">icons/sv-drawer-symbolic.svg</file>
    <file alias="sv-experiment-symbolic.svg">icons/sv-experiment-symbolic.svg</file>
    <file alias="sv-graph-symbolic.svg">icons/sv-graph-symbolic.svg</file>
    <file alias="sv-link-symbolic.svg">icons/sv-link-symbolic.svg</file>
    <file alias="sv-pace-symbolic.svg">icons/sv-pace-symbolic.svg</file>
    <file alias="sv-pointer-symbolic.svg">icons/sv-pointer-symbolic.svg</file>
    <file alias="sv-source-symbolic.svg">icons/sv-source-symbolic.svg</file>
    <file alias="sv-tree-symbolic.svg">icons/sv-tree-symbolic.svg</file>
  </gresource>
</gresources>
