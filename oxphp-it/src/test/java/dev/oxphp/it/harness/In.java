package dev.oxphp.it.harness;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Says where a test class or method runs. Marks add up, those of a class and its method too. A test
 * with none runs in WildFly, Tomcat and the standalone server.
 */
public interface In {
  @Retention(RetentionPolicy.RUNTIME)
  @Tag("wildfly")
  @interface WildFly {}

  @Retention(RetentionPolicy.RUNTIME)
  @Tag("tomcat")
  @interface Tomcat {}

  /** WildFly and Tomcat, where all deployments share one JVM. */
  @Retention(RetentionPolicy.RUNTIME)
  @WildFly
  @Tomcat
  @interface Wars {}

  /** Each deployment is a JVM of its own, so it may have its own php.ini. */
  @Retention(RetentionPolicy.RUNTIME)
  @Tag("standalone")
  @interface Standalone {}

  @Retention(RetentionPolicy.RUNTIME)
  @Tag("jetty")
  @interface Jetty {}
}
