package dev.skiff.calcite;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty warehouse and a Calcite connection to it. */
abstract class OnLake {
    @TempDir
    Path folder;

    Lake lake;
    Connection calcite;

    @BeforeEach
    void mount() throws SQLException {
        lake = new Lake(folder);
        calcite = lake.connect();
    }

    @AfterEach
    void unmount() throws SQLException {
        lake.close();
    }
}
