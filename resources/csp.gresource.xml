<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/solvarium/Solvarium">
    <file>examples/csp/australia.xml</file>
    <file>examples/csp/send-more-money.xml</file>
    <file>examples/csp/timetable.xml</file>
    <file>examples/csp/golomb.xml</file>
    <file>examples/csp/zebra.xml</file>
  </gresource>
</gresources>
