package dev.oxphp.spring;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.session.MapSessionRepository;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.util.ClassUtils;

/**
 * Guards PHP's data in the repositories that save a request's whole copy of a session, and would so
 * undo what PHP has written since that copy was loaded. The others save only its changes.
 */
final class WholeSessions implements BeanPostProcessor {
  private static final Object[] LOCKS = Stream.generate(Object::new).limit(64).toArray();

  static boolean areIn(Object repository) {
    return repository instanceof MapSessionRepository
        || ClassUtils.getUserClass(repository)
            .getName()
            .equals("org.springframework.session.data.mongo.MongoIndexedSessionRepository");
  }

  /** Whoever holds it saves PHP's data as it is given, and so must have loaded it meanwhile. */
  static Object lockOf(Session session) {
    return LOCKS[Math.floorMod(session.getId().hashCode(), LOCKS.length)];
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!areIn(bean)) {
      return bean;
    }
    ProxyFactory proxy = new ProxyFactory(bean);
    proxy.setProxyTargetClass(true);
    proxy.addAdvice((MethodInterceptor) call -> invoke((SessionRepository<?>) bean, call));
    return proxy.getProxy();
  }

  private static @Nullable Object invoke(SessionRepository<?> repository, MethodInvocation call)
      throws Throwable {
    if (!call.getMethod().getName().equals("save")) {
      return call.proceed();
    }
    Session copy = (Session) Objects.requireNonNull(call.getArguments()[0]);
    if (Thread.holdsLock(lockOf(copy))) {
      return call.proceed();
    }
    synchronized (lockOf(copy)) {
      Session stored = repository.findById(copy.getId());
      if (stored != null) {
        Stream.of(copy.getAttributeNames(), stored.getAttributeNames())
            .flatMap(Set::stream)
            .filter(StoredSession::isPhps)
            .toList()
            .forEach(attribute -> copy.setAttribute(attribute, stored.getAttribute(attribute)));
      }
      return call.proceed();
    }
  }
}
