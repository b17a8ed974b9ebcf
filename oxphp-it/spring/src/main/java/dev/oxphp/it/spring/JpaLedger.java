package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpCallable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** The same as the ledger of {@link Books}, over JPA. */
@Component("ledger")
@Profile("jpa")
public class JpaLedger {
  /** A row. */
  @Entity(name = "line")
  public static class Line {
    @Id String text = "";
  }

  private final EntityManager entities;

  JpaLedger(EntityManager entities) {
    this.entities = entities;
  }

  @PhpCallable
  @Transactional
  public void write(String text) {
    Line line = new Line();
    line.text = text;
    entities.persist(line);
    if (text.equals("bad")) {
      throw new IllegalArgumentException(text);
    }
  }
}
