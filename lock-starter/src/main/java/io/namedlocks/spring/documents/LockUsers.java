package io.namedlocks.spring.documents;

import io.namedlocks.documents.LockUser;
import io.namedlocks.spi.LockNames;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationCredentialsNotFoundException;
import org.springframework.security.authentication.AuthenticationTrustResolver;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.util.StringUtils;

/**
 * Makes {@link LockUser}s from Spring Security's authentications. It is a bean wherever Spring Security is present.
 *
 * <pre>{@code
 * docs.lock("contract:7", lockUsers.current());
 * }</pre>
 */
public final class LockUsers {
    private static final AuthenticationTrustResolver TRUST = new AuthenticationTrustResolverImpl();

    private final String breakAuthority;
    private final Supplier<@Nullable Authentication> authentications;

    /** Takes the authority that gives break rights, such as {@code ROLE_ADMIN}. */
    public LockUsers(String breakAuthority) {
        this(breakAuthority, () -> SecurityContextHolder.getContext().getAuthentication());
    }

    /** As {@link #LockUsers(String)}, with the source of the current authentication. */
    public LockUsers(String breakAuthority, Supplier<@Nullable Authentication> authentications) {
        this.breakAuthority = breakAuthority;
        this.authentications = authentications;
    }

    /** As {@link #of}, for this thread's authentication. */
    public LockUser current() {
        return of(authentications.get());
    }

    /**
     * The user with the authentication's name, whose groups are its authorities, such as {@code ROLE_EDITOR}.
     *
     * @throws AuthenticationCredentialsNotFoundException if nobody is signed in. Anonymous visitors share one name, and
     *     would share their locks.
     */
    public LockUser of(@Nullable Authentication authentication) {
        if (authentication == null || !TRUST.isAuthenticated(authentication)) {
            throw new AuthenticationCredentialsNotFoundException("Document locks need a user who is signed in");
        }
        Set<String> authorities = authentication.getAuthorities().stream()
                .map(GrantedAuthority::getAuthority)
                .filter(LockUsers::canHold)
                .collect(Collectors.toSet());
        return new LockUser(authentication.getName(), authorities, authorities.contains(breakAuthority));
    }

    /** An authority that can't be a holder's name matches no lock, and must not shut its user out. */
    private static boolean canHold(@Nullable String authority) {
        return StringUtils.hasText(authority) && authority.codePoints().count() <= LockNames.MAX_LENGTH;
    }
}
