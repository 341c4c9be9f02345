package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How requests prove who sends them. Only the user's own properties choose it, and never the server's. */
interface Login extends AutoCloseable {
    String PROVIDER = "token.provider";
    String TOKEN = "token";

    /** A missing provider is the one whose properties are given. */
    static Login of(Map<String, String> properties) {
        String token = properties.getOrDefault(TOKEN, "").strip();
        String implied = !token.isEmpty() ? "bear" : DlfKeySource.isGiven(properties) ? "dlf" : "";
        return switch (properties.getOrDefault(PROVIDER, implied).strip().toLowerCase(Locale.ROOT)) {
            case "" -> new Bearer("");
            case "bear", "bearer" -> {
                if (!token.matches("[ -~]+")) {
                    throw invalid("token.provider=bear needs the property 'token', as one line of ASCII");
                }
                yield new Bearer(token);
            }
            case "dlf" -> new DlfLogin(properties);
            default -> throw invalid("The property 'token.provider' must be bear or dlf");
        };
    }

    static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }

    Map<String, String> headers(Request request);

    /** The texts that must not show, even if the server repeats them. */
    List<String> secrets();

    /** What to check if the server does not accept it. */
    String advice();

    @Override
    default void close() {}

    /** A fixed token, or none if it is empty. */
    final class Bearer implements Login {
        private final String token;

        private Bearer(String token) {
            this.token = token;
        }

        @Override
        public Map<String, String> headers(Request request) {
            return token.isEmpty() ? Map.of() : Map.of("Authorization", "Bearer " + token);
        }

        @Override
        public List<String> secrets() {
            return List.of(token);
        }

        @Override
        public String advice() {
            return token.isEmpty() ? "Set the properties 'token.provider' and 'token'" : "Check the property 'token'";
        }
    }
}
