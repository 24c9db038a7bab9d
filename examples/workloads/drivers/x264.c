/*
 * Encodes a synthetic video: a textured disc that crosses a panning background, under some noise.
 * The region leaves out painting the frames and opening the encoder, which fills large tables.
 */
#include "driver.h"

#include <fusesim/marker.h>
#include <stdlib.h>
#include <x264.h>

typedef struct {
    size_t size;
    uint64_t digest;
} bitstream;

static unsigned noise(int x, int y, int seed)
{
    uint32_t mixed = ((uint32_t)x * 7919 + (uint32_t)y * 104729 + (uint32_t)seed) * 2654435761U;
    return ((mixed ^ (mixed >> 15)) * 2246822519U) >> 24;
}

/* Ridges give the encoder gradients to predict, and patches give it edges. */
static unsigned texture(int x, int y, int seed)
{
    return (unsigned)abs((3 * x + 2 * y) % 128 - 64) + noise(x / 6, y / 6, seed) / 2;
}

static void paint_plane(x264_image_t *image, int plane, int width, int height, int time)
{
    int step = plane == 0 ? 1 : 2; /* Chroma has half the resolution. */
    int radius = height / 3;
    for (int y = 0; y < height; y += step) {
        uint8_t *row = image->plane[plane] + (ptrdiff_t)(y / step) * image->i_stride[plane];
        for (int x = 0; x < width; x += step) {
            int across = x - width / 3 - 3 * time;
            int down = y - height / 2 + time;
            unsigned value = across * across + down * down < radius * radius
                                 ? texture(across + radius, down + radius, plane + 3)
                                 : texture(x + time, y, plane);
            row[x / step] = (uint8_t)(32 + value + noise(x, y, time) / 32);
        }
    }
}

static x264_picture_t *paint_video(int width, int height, int frames)
{
    x264_picture_t *video = driver_allocate((size_t)frames * sizeof *video);
    for (int time = 0; time < frames; time++) {
        int status = x264_picture_alloc(&video[time], X264_CSP_I420, width, height);
        driver_require(status == 0, "out of memory");
        video[time].i_pts = time;
        for (int plane = 0; plane < video[time].img.i_plane; plane++) {
            paint_plane(&video[time].img, plane, width, height, time);
        }
    }
    return video;
}

static x264_t *open_encoder(int width, int height)
{
    x264_param_t parameters;
    driver_require(x264_param_default_preset(&parameters, "medium", NULL) == 0, "no such preset");
    parameters.i_width = width;
    parameters.i_height = height;
    parameters.i_csp = X264_CSP_I420;
    parameters.i_log_level = X264_LOG_ERROR;

    x264_t *encoder = x264_encoder_open(&parameters);
    driver_require(encoder != NULL, "cannot open the encoder");
    return encoder;
}

/* Without a picture, it drains a frame that the encoder has held back. */
static void encode(x264_t *encoder, x264_picture_t *picture, bitstream *output)
{
    x264_nal_t *units;
    int unit_count;
    x264_picture_t encoded;
    int size = x264_encoder_encode(encoder, &units, &unit_count, picture, &encoded);
    driver_require(size >= 0, "cannot encode");
    if (size > 0) {
        output->size += (size_t)size;
        output->digest = driver_digest(output->digest, units[0].p_payload, (size_t)size);
    }
}

int main(int argc, char **argv)
{
    driver_require(argc == 4, "usage: x264 WIDTH HEIGHT FRAMES");
    int width = driver_positive(argv[1]);
    int height = driver_positive(argv[2]);
    int frames = driver_positive(argv[3]);
    x264_t *encoder = open_encoder(width, height);
    x264_picture_t *video = paint_video(width, height, frames);

    bitstream output = {0};
    FUSESIM_REGION_BEGIN();
    for (int time = 0; time < frames; time++) {
        encode(encoder, &video[time], &output);
    }
    while (x264_encoder_delayed_frames(encoder) > 0) {
        encode(encoder, NULL, &output);
    }
    FUSESIM_REGION_END();

    for (int time = 0; time < frames; time++) {
        x264_picture_clean(&video[time]);
    }
    free(video);
    x264_encoder_close(encoder);
    return driver_report(output.size, "bytes", output.digest);
}
