package dev.oxphp.spring;

import dev.oxphp.servlet.constraints.Guard;
import java.util.concurrent.Executor;

/** Who a request's user is, and what is closed to them. The defaults are for no Spring Security. */
interface Logins {
  /** Returns what runs a task, on any thread, as this thread's user. */
  default Executor capture() {
    return Runnable::run;
  }

  default Guard guard() {
    return (request, response, prefix, paths, entry) -> true;
  }
}
