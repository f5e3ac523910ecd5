export default {
  compilerOptions: {
    runes: true,
    // The default hashes the file's path, which would tie dist to one checkout.
    cssHash: ({ hash, css }) => `s-${hash(css)}`,
  },
};
