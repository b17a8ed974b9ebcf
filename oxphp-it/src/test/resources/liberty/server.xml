<?xml version="1.0" encoding="UTF-8"?>
<!-- One loopback port, two hosts, two users, and metrics with no login; the rest is as shipped. -->
<server>
  <featureManager>
    <feature>webProfile-10.0</feature>
    <feature>mpMetrics-5.1</feature>
    <feature>mpHealth-4.0</feature>
  </featureManager>
  <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="${env.HTTP_PORT}" httpsPort="-1"/>
  <virtualHost id="second">
    <hostAlias>second.test:${env.HTTP_PORT}</hostAlias>
  </virtualHost>
  <!-- With fewer threads than HTTP/2 streams, Liberty can hang under any servlet. -->
  <executor coreThreads="50"/>
  <applicationManager autoExpand="true"/>
  <mpMetrics authentication="false"/>
  <basicRegistry realm="ApplicationRealm">
    <user name="user1" password="user1"/>
    <user name="user2" password="user2"/>
    <group name="member">
      <member name="user1"/>
      <member name="user2"/>
    </group>
    <group name="even">
      <member name="user2"/>
    </group>
  </basicRegistry>
</server>
