package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpCallable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** A transactional bean over JDBC, which PHP knows by a generic interface. */
@Configuration(proxyBeanMethods = false)
@Profile("jdbc")
class Books {
  /** PHP may call what this declares. */
  @PhpCallable
  public interface Ledger<T> {
    void write(T line);
  }

  /** It refuses the line "bad", after writing it. */
  public static class JdbcLedger implements Ledger<String> {
    private final JdbcTemplate jdbc;

    JdbcLedger(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @Override
    @Transactional
    public void write(String line) {
      jdbc.update("insert into line values (?)", line);
      if (line.equals("bad")) {
        throw new IllegalArgumentException(line);
      }
    }
  }

  @Bean
  Ledger<String> ledger(JdbcTemplate jdbc) {
    jdbc.execute("create table line (text varchar(20))");
    return new JdbcLedger(jdbc);
  }
}
