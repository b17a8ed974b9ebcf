package dev.oxphp.servlet.database;

import dev.oxphp.servlet.database.SqlScanner.Syntax;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;

/** MySQL, and MariaDB through a driver with which {@link MariaDb} can't reset it. */
class MySql extends Dialect {
  MySql(DatabaseMetaData facts) throws SQLException {
    super(facts, EnumSet.of(Syntax.BACKSLASHES, Syntax.BACKTICKS, Syntax.MYSQL_COMMENTS));
  }

  /** Even plain SQL leaves its last id, and warnings that quote values until a table is read. */
  @Override
  void reset(Connection connection, Source.Profile profile, boolean prepared) throws SQLException {
    execute(connection, List.of("select last_insert_id(0) from (select 1) one"));
  }
}
