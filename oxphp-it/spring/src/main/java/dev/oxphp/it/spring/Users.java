package dev.oxphp.it.spring;

import java.util.Map;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;

/** Users whose passwords are their names. */
final class Users {
  private Users() {}

  /** They are not stored, since a login would then replace each password with a slow hash. */
  static UserDetailsService of(Map<String, String> roles) {
    return name -> {
      if (!roles.containsKey(name)) {
        throw new UsernameNotFoundException(name);
      }
      return User.withUsername(name).password("{noop}" + name).roles(roles.get(name)).build();
    };
  }
}
