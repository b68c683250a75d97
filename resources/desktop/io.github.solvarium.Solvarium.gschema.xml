<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="solvarium">
  <schema id="io.github.solvarium.Solvarium" path="/io/github/solvarium/Solvarium/">
    <key name="width" type="i">
      <range min="360" max="16384"/>
      <default>1280</default>
      <summary>Window width</summary>
    </key>
    <key name="height" type="i">
      <range min="200" max="16384"/>
      <default>800</default>
      <summary>Window height</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window fills the screen</summary>
    </key>
    <key name="side-panel" type="b">
      <default>true</default>
      <summary>Whether a new tab shows its side panel</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Colour scheme</summary>
    </key>
  </schema>
</schemalist>
