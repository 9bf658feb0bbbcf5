import type { Source } from "./download.ts";

export interface Library extends Source {
  /** `recipes/NAME.cmake` builds it. */
  name: string;
}

/** The libraries that are compiled from source, so that native tests run the very versions that a browser does. */
export const LIBRARIES: Library[] = [
  {
    name: "sqlite",
    debian: {
      address: "s/sqlite3/sqlite3_3.46.1.orig.tar.xz",
      sha256: "d0cdd2ece271b29e7ce18095745d892517ee26d0f270065b3a25c2e9eb11639c",
    },
    upstream: {
      address: "https://sqlite.org/2024/sqlite-autoconf-3460100.tar.gz",
      sha256: "67d3fe6d268e6eaddcae3727fce58fcc8e9c53869bdd07a0c61e38ddf2965071",
    },
  },
  {
    name: "proj",
    debian: {
      address: "p/proj/proj_9.1.1.orig.tar.gz",
      sha256: "003cd4010e52bb5eb8f7de1c143753aa830c8902b6ed01209f294846e40e6d39",
    },
    upstream: {
      address: "https://download.osgeo.org/proj/proj-9.1.1.tar.gz",
      sha256: "003cd4010e52bb5eb8f7de1c143753aa830c8902b6ed01209f294846e40e6d39",
    },
  },
  {
    name: "laszip",
    debian: {
      address: "l/laszip/laszip_3.5.0.orig.tar.xz",
      sha256: "b95adc812795b373d418ee7851938131bc33a54c452924183fe72597b5283907",
    },
    upstream: {
      address: "https://github.com/LASzip/LASzip/archive/refs/tags/3.5.0.tar.gz",
      sha256: "6e9baac8689dfd2e1502ceafabb20c62b6cd572744d240fb755503fd57c2a6af",
    },
  },
  {
    name: "zlib",
    debian: {
      address: "z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz",
      sha256: "60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb",
    },
    upstream: {
      address: "https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz",
      sha256: "9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23",
    },
  },
  {
    name: "zstd",
    debian: {
      address: "libz/libzstd/libzstd_1.5.7+dfsg.orig.tar.xz",
      sha256: "0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5",
    },
    upstream: {
      address: "https://github.com/facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz",
      sha256: "eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3",
    },
  },
  {
    name: "lerc",
    debian: {
      address: "l/lerc/lerc_4.0.0+ds.orig.tar.xz",
      sha256: "acf855502fd3b950ee78f0b67bc9e9b39316b3526fbf6d8b8b1a9482fb756723",
    },
    upstream: {
      address: "https://github.com/Esri/lerc/archive/refs/tags/v4.0.0.tar.gz",
      sha256: "91431c2b16d0e3de6cbaea188603359f87caed08259a645fd5a3805784ee30a0",
    },
  },
  {
    name: "tiff",
    debian: {
      address: "t/tiff/tiff_4.7.0.orig.tar.bz2",
      sha256: "2b8b5c4e79cb2a4651796602e45d6179b7f18bc283feab417b8e881ef7e81862",
    },
    upstream: {
      address: "https://download.osgeo.org/libtiff/tiff-4.7.0.tar.gz",
      sha256: "67160e3457365ab96c5b3286a0903aa6e78bdc44c4bc737d2e486bcecb6ba976",
    },
  },
  {
    name: "geotiff",
    debian: {
      address: "libg/libgeotiff/libgeotiff_1.7.4.orig.tar.gz",
      sha256: "c598d04fdf2ba25c4352844dafa81dde3f7fd968daa7ad131228cd91e9d3dc47",
    },
    upstream: {
      address: "https://download.osgeo.org/geotiff/libgeotiff/libgeotiff-1.7.4.tar.gz",
      sha256: "c598d04fdf2ba25c4352844dafa81dde3f7fd968daa7ad131228cd91e9d3dc47",
    },
  },
  {
    name: "yaml-cpp",
    debian: {
      address: "y/yaml-cpp/yaml-cpp_0.8.0+dfsg.orig.tar.xz",
      sha256: "32c85a5f36633a9005b20261b35fccb0d8ec69e9ef16c67de7d5d007944e3709",
    },
    upstream: {
      address: "https://github.com/jbeder/yaml-cpp/archive/refs/tags/0.8.0.tar.gz",
      sha256: "fbe74bbdcee21d656715688706da3c8becfd946d92cd44705cc6098bb23b3a16",
    },
  },
  {
    name: "pugixml",
    debian: {
      address: "p/pugixml/pugixml_1.14.orig.tar.gz",
      sha256: "610f98375424b5614754a6f34a491adbddaaec074e9044577d965160ec103d2e",
    },
    upstream: {
      address: "https://github.com/zeux/pugixml/releases/download/v1.14/pugixml-1.14.tar.gz",
      sha256: "2f10e276870c64b1db6809050a75e11a897a8d7456c4be5c6b2e35a11168a015",
    },
  },
  {
    name: "png",
    debian: {
      address: "libp/libpng1.6/libpng1.6_1.6.48.orig.tar.gz",
      sha256: "b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0",
    },
    upstream: {
      address: "https://github.com/pnggroup/libpng/archive/refs/tags/v1.6.48.tar.gz",
      sha256: "b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0",
    },
  },
  {
    name: "webp",
    debian: {
      address: "libw/libwebp/libwebp_1.5.0.orig.tar.gz",
      sha256: "7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c",
    },
    upstream: {
      address: "https://storage.googleapis.com/downloads.webmproject.org/releases/webp/libwebp-1.5.0.tar.gz",
      sha256: "7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c",
    },
  },
  {
    name: "zip",
    debian: {
      address: "libz/libzip/libzip_1.11.3.orig.tar.xz",
      sha256: "9509d878ba788271c8b5abca9cfde1720f075335686237b7e9a9e7210fe67c1b",
    },
    upstream: {
      address: "https://libzip.org/download/libzip-1.11.3.tar.xz",
      sha256: "9509d878ba788271c8b5abca9cfde1720f075335686237b7e9a9e7210fe67c1b",
    },
  },
  {
    name: "shapelib",
    debian: {
      address: "s/shapelib/shapelib_1.6.1.orig.tar.gz",
      sha256: "5da90a60e25440f108f4e8e95732bfa83ede13c8e0c2bcf80ae41006cc8ebc20",
    },
    upstream: {
      address: "https://download.osgeo.org/shapelib/shapelib-1.6.1.tar.gz",
      sha256: "5da90a60e25440f108f4e8e95732bfa83ede13c8e0c2bcf80ae41006cc8ebc20",
    },
  },
  {
    name: "geographiclib",
    debian: {
      address: "g/geographiclib/geographiclib_2.5.orig.tar.gz",
      sha256: "40a8cf17e9b13676048f74269640e77885e162bd9fdb241830083b78b2075aef",
    },
    upstream: {
      address: "https://github.com/geographiclib/geographiclib/archive/refs/tags/r2.5.tar.gz",
      sha256: "4b646358189799491e669f0de5072e94e3988d4a7486823344d182d57665ed35",
    },
  },
];
