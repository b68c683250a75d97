<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/solvarium/Solvarium">
    <file>languages/pep.lang</file>
    <file>examples/enps/avoid41.pep</file>
    <file>examples/enps/avoider.arena</file>
    <file>examples/enps/crowd.arena</file>
    <file>examples/enps/follow.arena</file>
    <file>examples/enps/mandelbrot.pep</file>
    <file>examples/enps/seek.arena</file>
    <file>examples/enps/swarm.arena</file>
    <file>examples/enps/tanks.pep</file>
    <file>examples/enps/thermostat.pep</file>
  </gresource>
  <gresource prefix="/io/github/solvarium/Solvarium/icons/scalable/actions">
    <file alias="sv-enzyme-symbolic.svg">icons/sv-enzyme-symbolic.svg</file>
    <file alias="sv-membrane-symbolic.svg">icons/sv-membrane-symbolic.svg</file>
    <file alias="sv-post-symbolic.svg">icons/sv-post-symbolic.svg</file>
    <file alias="sv-program-symbolic.svg">icons/sv-program-symbolic.svg</file>
    <file alias="sv-robot-symbolic.svg">icons/sv-robot-symbolic.svg</file>
    <file alias="sv-swarm-symbolic.svg">icons/sv-swarm-symbolic.svg</file>
    <file alias="sv-target-symbolic.svg">icons/sv-target-symbolic.svg</file>
    <file alias="sv-variable-symbolic.svg">icons/sv-variable-symbolic.svg</file>
    <file alias="sv-wall-symbolic.svg">icons/sv-wall-symbolic.svg</file>
  </gresource>
</gresources>
