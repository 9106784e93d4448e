FROM gcr.io/oss-fuzz-base/base-builder-go
COPY . $SRC/floorcheck
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/floorcheck
