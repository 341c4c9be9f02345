package dev.skiff.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A server's side of TLS, with a certificate for 127.0.0.1 that nobody vouches for. The file can serve as a trust store. */
public record SelfSigned(Path file, SSLContext context) {
    public static final String PASSWORD = "changeit";

    public static SelfSigned in(Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        keytool.addAll(List.of(
                ("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass " + PASSWORD).split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return new SelfSigned(file, context);
    }
}
