package dev.skiff.shell;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Opens the files of {@code .read} and {@code .output}, which a connection without file access may not reach either. */
record ShellFiles(Connection connection) {
    private interface Opening<T> {
        T open(Path file) throws IOException;
    }

    ShellScript script(String name) throws SQLException {
        return open(".read", name, ShellScript::read);
    }

    PrintWriter output(String name) throws SQLException {
        return open(".output", name, file -> new PrintWriter(Files.newBufferedWriter(file)));
    }

    private <T> T open(String command, String written, Opening<T> opening) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet setting = statement.executeQuery("SHOW SETTINGS LIKE 'fileAccess'")) {
            if (!setting.next() || !setting.getBoolean(2)) {
                throw new SQLException(command + " needs the connection property fileAccess=true");
            }
        }
        String name = written.replaceFirst("^(['\"])(.*)\\1$", "$2");
        try {
            return opening.open(
                    name.startsWith("~/")
                            ? Path.of(System.getProperty("user.home"), name.substring(2))
                            : Path.of(name));
        } catch (IOException | InvalidPathException e) {
            String cause = e instanceof NoSuchFileException
                    ? "there is no such file or folder"
                    : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new SQLException(command + " " + name + ": " + cause, e);
        }
    }
}
