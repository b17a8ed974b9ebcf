package dev.oxphp.it.harness;

import org.jboss.arquillian.container.spi.Container;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.context.ContainerContext;
import org.jboss.shrinkwrap.api.Archive;

/** Calls the container's adapter in the Arquillian context where that keeps its connection. */
record ArchiveDeployer(Container<?> container, ContainerContext context) {
  void deploy(Archive<?> archive) throws DeploymentException {
    context.activate(container.getName());
    try {
      container.getDeployableContainer().deploy(archive);
    } catch (RuntimeException e) {
      // Tomcat's adapter passes its manager's refusal on unchecked.
      if (String.valueOf(e.getMessage()).contains("context failed to start")) {
        throw new DeploymentException(e.getMessage());
      }
      throw e;
    } finally {
      context.deactivate();
    }
  }

  void undeploy(Archive<?> archive) {
    context.activate(container.getName());
    try {
      container.getDeployableContainer().undeploy(archive);
    } catch (DeploymentException e) {
      throw new AssertionError("Could not undeploy " + archive.getName(), e);
    } finally {
      context.deactivate();
    }
  }
}
