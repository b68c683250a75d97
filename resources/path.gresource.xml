<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/solvarium/Solvarium/icons/scalable/actions">
    <file alias="sv-path-erase-symbolic.svg">icons/sv-path-erase-symbolic.svg</file>
    <file alias="sv-path-goal-symbolic.svg">icons/sv-path-goal-symbolic.svg</file>
    <file alias="sv-path-start-symbolic.svg">icons/sv-path-start-symbolic.svg</file>
    <file alias="sv-path-terrain-symbolic.svg">icons/sv-path-terrain-symbolic.svg</file>
    <file alias="sv-path-wall-symbolic.svg">icons/sv-path-wall-symbolic.svg</file>
  </gresource>
</gresources>
