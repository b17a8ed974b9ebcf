package dev.oxphp.servlet.database;

import dev.oxphp.servlet.database.SqlScanner.Syntax;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.EnumSet;

/** MySQL, and MariaDB through a driver with which {@link MariaDb} can't reset it. */
class MySql extends Dialect {
  MySql(DatabaseMetaData facts) throws SQLException {
    super(facts, EnumSet.of(Syntax.BACKSLASHES, Syntax.BACKTICKS, Syntax.MYSQL_COMMENTS));
  }
}
