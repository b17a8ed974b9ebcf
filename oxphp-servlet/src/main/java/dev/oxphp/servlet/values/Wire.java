package dev.oxphp.servlet.values;

/** The constants of {@code src-php/sapi/jakarta/wire.h}, in its order; it describes the bytes. */
public final class Wire {
  /** How deep lists, maps and objects may nest. */
  static final int MAX_DEPTH = 64;

  /** How a question begins. */
  public enum Topic {
    USER,
    IN_ROLE,
    ATTRIBUTE,
    CONTEXT_PATH,
    CONFIG,
    FIND_BEAN,
    CALL_BEAN,
    OPEN_SESSION,
    READ_SESSION,
    WRITE_SESSION,
    DESTROY_SESSION,
    RENEW_SESSION,
    TAKE_CALL,
    RETURN,
    THROW,
    FIND_DATA_SOURCE,
    SQL_PIECE,
    SQL,
    NEXT_PAGE,
    DROP_RESULT,
    ROLL_BACK_PDO,
    CLOSE_PDO,
    BEGIN,
    COMMIT,
    ROLL_BACK,
    IN_FIBER,
    START_SPAN,
    SET_SPAN,
    FAIL_SPAN,
    END_SPAN,
    TRACEPARENT,
    TRACE_HEADERS
  }

  /** How an answer begins. Each but the first is a class of PHP exception. */
  public enum Status {
    OK,
    JAVA_EXCEPTION,
    INVALID_ARGUMENT,
    BAD_METHOD_CALL,
    UNEXPECTED_VALUE,
    UNAVAILABLE
  }

  /** How a value begins. */
  enum Tag {
    NULL,
    FALSE,
    TRUE,
    INTEGER,
    FLOAT,
    STRING,
    LIST,
    MAP,
    DATE,
    LOCAL_DATE,
    INTERVAL
  }

  private Wire() {}
}
