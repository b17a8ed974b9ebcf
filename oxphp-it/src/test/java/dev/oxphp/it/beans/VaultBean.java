package dev.oxphp.it.beans;

import dev.oxphp.servlet.PhpCallable;
import jakarta.annotation.Resource;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.inject.Named;

/** An enterprise bean, which can't be a nested class, and is called through its interface. */
@Named("vault")
@Stateless
@PhpCallable
public class VaultBean implements EnterpriseBeans.Vault {
  @Resource SessionContext context;

  @Override
  @PermitAll
  public String caller() {
    return context.getCallerPrincipal().getName();
  }

  @Override
  @RolesAllowed("even")
  public String open() {
    return "open";
  }
}
