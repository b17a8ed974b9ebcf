package dev.oxphp.it.harness;

import java.util.Map;
import org.jboss.shrinkwrap.api.Archive;

/** What the harness needs to know of a container, beyond what Arquillian's adapter tells. */
interface Host {
  /** The container of this run. */
  Host CURRENT =
      switch (Workspace.CONTAINER) {
        case "wildfly" -> new WildFlyHost();
        case "tomcat", "tomcat11" -> new TomcatHost();
        case "standalone" -> new StandaloneContainer();
        case "jetty" -> new JettyContainer();
        case "spring" -> new SpringContainer();
        case "payara" -> new PayaraContainer();
        case "liberty" -> new LibertyContainer();
        default -> throw new IllegalArgumentException("Unknown container " + Workspace.CONTAINER);
      };

  /** Lays out the container's files, and returns the settings of its Arquillian adapter. */
  Map<String, String> prepare();

  /** The server that has the archive, once it is deployed. */
  Server serverOf(Archive<?> archive);

  default String contextPath(Archive<?> archive) {
    return "/" + archive.getName().replace(".war", "");
  }
}
