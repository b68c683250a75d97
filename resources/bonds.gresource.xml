<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/solvarium/Solvarium">
    <file>examples/bonds/imatinib.xyz</file>
    <file>examples/bonds/medicines.xyz</file>
  </gresource>
  <gresource prefix="/io/github/solvarium/Solvarium/icons/scalable/actions">
    <file alias="sv-ring-symbolic.svg">icons/sv-ring-symbolic.svg</file>
  </gresource>
</gresources>
