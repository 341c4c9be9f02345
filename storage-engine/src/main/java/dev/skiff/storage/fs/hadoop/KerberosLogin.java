package dev.skiff.storage.fs.hadoop;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Who a connection is to Kerberos: the principal of a keytab, under Flink's names for the two, or else that of the ticket cache. */
public final class KerberosLogin {
    private static final String PREFIX = "security.kerberos.login.";
    private static final String KEYTAB = PREFIX + "keytab";
    private static final String PRINCIPAL = PREFIX + "principal";

    private final @Nullable Keytab keytab;

    /** A keytab's file, and whose key in it to use. */
    record Keytab(String principal, String file) {}

    public KerberosLogin(Map<String, String> properties) {
        String file = properties.getOrDefault(KEYTAB, properties.get("security.keytab"));
        String principal = properties.getOrDefault(PRINCIPAL, properties.get("security.principal"));
        boolean usesCache = StorageProperties.parseFlag(
                PREFIX + "use-ticket-cache", properties.getOrDefault(PREFIX + "use-ticket-cache", "true"));
        if ((file == null) != (principal == null) || (file == null && !usesCache)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "A login from a keytab needs both " + KEYTAB + " and " + PRINCIPAL);
        }
        keytab = file == null || principal == null
                ? null
                : new Keytab(principal, Storage.of(file).location().path());
        if (keytab != null && !Files.isReadable(Path.of(keytab.file()))) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The property " + KEYTAB + " names " + keytab.file() + ", which cannot be read");
        }
    }

    /** The short name by which a server that asks for no proof knows the user, as Hadoop chooses it. */
    public String userName() {
        return keytab != null
                ? keytab.principal().replaceFirst("[/@].*", "")
                : Objects.requireNonNullElse(System.getenv("HADOOP_USER_NAME"), System.getProperty("user.name"));
    }

    /**
     * Logs in afresh, so that no ticket grows old, and runs a handshake. It leaves the JVM's own login alone.
     *
     * @param service what the handshake is with, for messages
     */
    public <T> T authenticate(String service, PrivilegedExceptionAction<T> handshake) {
        Subject subject = new Subject();
        try {
            new LoginContext("skiff", subject, null, new OneModule()).login();
        } catch (LoginException e) {
            throw refusal(e);
        }
        try {
            return Subject.doAs(subject, handshake);
        } catch (PrivilegedActionException e) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED,
                    "Kerberos could not authenticate to " + service + ": "
                            + ExceptionUtils.getRootCause(e).getMessage(),
                    e);
        }
    }

    Optional<Keytab> keytab() {
        return Optional.ofNullable(keytab);
    }

    SkiffException refusal(Exception cause) {
        String problem = keytab == null
                ? "Kerberos has no valid ticket: run kinit, or set " + KEYTAB + " and " + PRINCIPAL
                : "Kerberos refused the login of " + keytab.principal() + " with " + keytab.file() + "; check "
                        + PRINCIPAL + " and " + KEYTAB;
        return new SkiffException(
                ErrorCode.ACCESS_DENIED,
                problem + " ("
                        + String.valueOf(ExceptionUtils.getRootCause(cause).getMessage())
                                .strip() + ")",
                cause);
    }

    private final class OneModule extends Configuration {
        @Override
        public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
            Map<String, String> options = keytab == null
                    ? Map.of("doNotPrompt", "true", "useTicketCache", "true")
                    : Map.of(
                            "doNotPrompt",
                            "true",
                            "useKeyTab",
                            "true",
                            "keyTab",
                            keytab.file(),
                            "principal",
                            keytab.principal());
            return new AppConfigurationEntry[] {
                new AppConfigurationEntry(
                        "com.sun.security.auth.module.Krb5LoginModule",
                        AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
                        options)
            };
        }
    }
}
