<?xml version="1.0" encoding="UTF-8"?>
<membraneSystem type="ENPS" xmlns="http://www.example.org">
  <parameters programs="2" variables="3" maxRPSize="2" maxPFSize="14"/>
  <membrane name="a">
    <region>
      <memory>
        <variable initialValue="1">x</variable>
        <variable initialValue="-25">y</variable>
      </memory>
      <rulesList>
        <rule>
          <repartitionProtocol>
            <repartitionVariable contribution="1">x</repartitionVariable>
            <repartitionVariable contribution="0.5">y</repartitionVariable>
          </repartitionProtocol>
          <productionFunction>
            <math xmlns="http://www.w3.org/1998/Math/MathML"><apply><add/><apply><pow/><apply><min/><ci>x</ci><apply><times/><cn>-1</cn><ci>y</ci></apply></apply><cn>2</cn></apply><apply><rem/><apply><sin/><apply><times/><ci>x</ci><cn>0.017453292519943295</cn></apply></apply><cn>3</cn></apply></apply></math>
          </productionFunction>
        </rule>
      </rulesList>
    </region>
    <children>
      <membrane name="b">
        <region>
          <memory>
            <variable initialValue="2">e</variable>
          </memory>
          <rulesList>
            <rule>
              <repartitionProtocol>
                <repartitionVariable contribution="1">e</repartitionVariable>
              </repartitionProtocol>
              <productionFunction>
                <math xmlns="http://www.w3.org/1998/Math/MathML"><apply><times/><apply><leq/><ci>x</ci><ci>y</ci></apply><apply><div/><apply><csymbol cd="transc2">arctan</csymbol><ci>x</ci><ci>y</ci></apply><cn>2</cn></apply></apply></math>
              </productionFunction>
              <enzyme>e</enzyme>
            </rule>
          </rulesList>
        </region>
        <children/>
      </membrane>
    </children>
  </membrane>
</membraneSystem>
