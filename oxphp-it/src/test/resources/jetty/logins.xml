<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE Configure PUBLIC "-//Jetty//Configure//EN" "https://jetty.org/configure_10_0.dtd">
<Configure id="Server" class="org.eclipse.jetty.server.Server">
  <New id="users" class="org.eclipse.jetty.security.UserStore">
    <Call name="addUser">
      <Arg>user1</Arg>
      <Arg><New class="org.eclipse.jetty.util.security.Password"><Arg>user1</Arg></New></Arg>
      <Arg><Array type="String"><Item>member</Item></Array></Arg>
    </Call>
    <Call name="addUser">
      <Arg>user2</Arg>
      <Arg><New class="org.eclipse.jetty.util.security.Password"><Arg>user2</Arg></New></Arg>
      <Arg><Array type="String"><Item>member</Item><Item>even</Item></Array></Arg>
    </Call>
  </New>
  <Call name="addBean">
    <Arg>
      <New class="org.eclipse.jetty.security.HashLoginService">
        <Set name="name">ApplicationRealm</Set>
        <Set name="userStore"><Ref refid="users"/></Set>
      </New>
    </Arg>
  </Call>
</Configure>
