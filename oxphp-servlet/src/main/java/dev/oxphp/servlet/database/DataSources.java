package dev.oxphp.servlet.database;

import dev.oxphp.config.Databases;
import dev.oxphp.engine.exchange.DiskBudget;
import dev.oxphp.engine.exchange.Spool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** The DataSources that one application's PHP may use, and the disk that their values may take. */
public final class DataSources {
  public final Directory directory;

  private final Map<String, Source> byName = new LinkedHashMap<>();
  private final DiskBudget disk;

  public DataSources(Databases settings, Directory directory) {
    this.directory = directory;
    settings.names().forEach(name -> byName.put(name, new Source(name, directory)));
    disk = DiskBudget.ofTempFolder(settings.spoolBytes());
  }

  public boolean isEmpty() {
    return byName.isEmpty();
  }

  /** Throws for a name that is not listed, which thus never reaches JNDI. */
  public Source named(String name) throws SQLException {
    Source source = byName.get(name.strip());
    if (source == null) {
      throw new SQLException(
          "The DataSource \"" + name + "\" is not listed in JAKARTA_DATASOURCES", "08004");
    }
    return source;
  }

  Collection<Source> all() {
    return byName.values();
  }

  Spool newSpool() {
    return new Spool(disk);
  }

  void append(Spool spool, ByteBuffer bytes) throws SQLException {
    long length = spool.length() + bytes.remaining();
    if (length > Spool.MEMORY_LIMIT_BYTES && !disk.hasRoomBeyond(length)) {
      throw new SQLException(
          "There is no room to spool %d MiB of a statement's values or rows; see JAKARTA_SPOOL_MIB"
              .formatted(length >> 20),
          "53100");
    }
    try {
      spool.append(bytes);
    } catch (IOException e) {
      throw new SQLException("A statement's values or rows can't be spooled: " + e, "58030", e);
    }
  }
}
