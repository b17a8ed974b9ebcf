package dev.oxphp.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import io.undertow.server.HttpServerExchange;
import io.undertow.server.session.InMemorySessionManager;
import io.undertow.server.session.Session;
import io.undertow.server.session.SessionCookieConfig;
import org.junit.jupiter.api.Test;

class SessionBudgetTest {
  private final InMemorySessionManager sessions = new InMemorySessionManager("test");

  SessionBudgetTest() {
    sessions.setDefaultSessionTimeout(0);
    sessions.registerSessionListener(new SessionBudget(100));
  }

  @Test
  void theSessionThatWasWrittenLongestAgoMakesRoom() {
    Session first = sessionOf(40);
    sessionOf(40);
    first.setAttribute("data", "b".repeat(50));

    Session third = sessionOf(40);

    assertThat(sessions.getActiveSessions()).containsOnly(first.getId(), third.getId());
  }

  @Test
  void whatIsRemovedOrEndedNoLongerCounts() {
    Session emptied = sessionOf(90);
    emptied.removeAttribute("data");
    sessionOf(90).invalidate(null);

    Session last = sessionOf(100);

    assertThat(sessions.getActiveSessions()).containsOnly(emptied.getId(), last.getId());
  }

  private Session sessionOf(int bytes) {
    Session session =
        sessions.createSession(new HttpServerExchange(null), new SessionCookieConfig());
    session.setAttribute("data", "a".repeat(bytes));
    return session;
  }
}
