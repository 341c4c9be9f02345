package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.fs.StorageProperties;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How a catalog's address gets in, and what is shown of it. Nothing here connects. */
class ConnectionRequestTest {
    private static final String URL = "jdbc:paimon:/lake?metastore=jdbc";
    private static final String DATABASE = "jdbc:postgresql://host/db?user=ann&password=hunter2";

    @Test
    void aUriWithParametersComesInThePropertiesOrEncoded() {
        assertThat(withUri(DATABASE).properties()).containsEntry("uri", DATABASE);
        String encoded = DATABASE.replace("?", "%3F").replace("&", "%26");
        assertThat(ConnectionRequest.parse(URL + "&uri=" + encoded, null).properties())
                .containsEntry("uri", DATABASE);
        assertThatThrownBy(() -> ConnectionRequest.parse(URL + "&uri=" + DATABASE, null))
                .hasMessageContainingAll("uri", "%3F", "%26", "Properties")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void theUrlNamesTheCatalogWithoutCredentials() {
        Map.of(
                        DATABASE,
                        "&uri=jdbc:postgresql://host/db",
                        "jdbc:mysql://ann:hun@ter2@host:3306/db",
                        "&uri=jdbc:mysql://host:3306/db",
                        "jdbc:sqlserver://host;password=hunter2",
                        "&uri=jdbc:sqlserver://host",
                        "thrift://a:9083,thrift://[::1]:9083",
                        "&uri=thrift://a:9083,thrift://[::1]:9083",
                        "jdbc:mysql://ann:hunter?2@host/db",
                        "",
                        "jdbc:mysql://(host=h,password=hunter2)/db",
                        "",
                        "jdbc:oracle:thin:ann/hunter2@host",
                        "")
                .forEach((uri, shown) -> assertThat(withUri(uri)).hasToString(URL + shown));
    }

    @Test
    void toolsAreOfferedTheKeysOfCatalogsAndStores() {
        List<String> names = Stream.of(ConnectionRequest.describeProperties(URL, null))
                .map(info -> info.name)
                .toList();
        assertThat(names)
                .contains("metastore", "uri", "token", "jdbc.password", "fs.oss.accessKeySecret")
                .doesNotHaveDuplicates();
        assertThat(OfferedProperties.outsideNames())
                .allMatch(name -> CatalogProperties.isKnown(name) || StorageProperties.isKnown(name));
    }

    private static ConnectionRequest withUri(String uri) {
        Properties properties = new Properties();
        properties.setProperty("uri", uri);
        return ConnectionRequest.parse(URL, properties);
    }
}
