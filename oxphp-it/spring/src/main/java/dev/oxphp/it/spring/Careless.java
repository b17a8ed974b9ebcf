package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpCallable;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;

/** It begins a transaction, and never ends it. */
@Component
@Profile({"jdbc", "jpa"})
public class Careless {
  private final PlatformTransactionManager manager;
  private final JdbcTemplate jdbc;

  Careless(PlatformTransactionManager manager, JdbcTemplate jdbc) {
    this.manager = manager;
    this.jdbc = jdbc;
  }

  @PhpCallable
  public void write(String line) {
    manager.getTransaction(null);
    jdbc.update("insert into line values (?)", line);
  }
}
