package dev.oxphp.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.Scope;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.RequestScope;

/**
 * Spring's request scope, whose beans are destroyed only when PHP is done with them too. Spring
 * ends a scope when the filters return, which may be before PHP has begun.
 */
final class LastingRequestScope extends RequestScope {
  private static final String USERS = Users.class.getName();

  /** Leaves a scope of the application's own alone. */
  static void installIn(ConfigurableListableBeanFactory factory) {
    Scope scope = factory.getRegisteredScope(WebApplicationContext.SCOPE_REQUEST);
    if (scope != null && scope.getClass() == RequestScope.class) {
      factory.registerScope(WebApplicationContext.SCOPE_REQUEST, new LastingRequestScope());
    }
  }

  /** Those of the request that has these attributes. */
  static Users usersOf(Map<String, Object> attributes) {
    return attributes.get(USERS) instanceof Users users ? users : new Users();
  }

  @Override
  public void registerDestructionCallback(String name, Runnable callback) {
    RequestAttributes request = RequestContextHolder.currentRequestAttributes();
    Users users =
        request.getAttribute(USERS, getScope()) instanceof Users known ? known : new Users();
    request.setAttribute(USERS, users, getScope());
    super.registerDestructionCallback(name, () -> users.afterTheLast(callback));
  }

  /** Counts who still uses one request's beans: PHP, and the thread of its calls. */
  static final class Users {
    private final List<Runnable> destructions = new ArrayList<>();
    private int count;

    synchronized void enter() {
      count++;
    }

    /** The last to leave has the beans destroyed, on the thread that it names. */
    void leave(Executor thread) {
      List<Runnable> due;
      synchronized (this) {
        if (--count > 0 || destructions.isEmpty()) {
          return;
        }
        due = List.copyOf(destructions);
        destructions.clear();
      }
      thread.execute(() -> due.forEach(Runnable::run));
    }

    private void afterTheLast(Runnable destruction) {
      enter();
      synchronized (this) {
        destructions.add(destruction);
      }
      leave(Runnable::run);
    }
  }
}
