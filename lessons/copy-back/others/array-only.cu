#include <cstdio>

struct Photo {
    int  factor;
    int* pixels;
};

__global__ void brighten(Photo* p) {
    int value = p->pixels[threadIdx.x] * p->factor;
    p->pixels[threadIdx.x] = min(value, 255);
}

int main() {
    int row[3] = {40, 90, 200};
    Photo photo{2, row};

    Photo staged = photo, *d_photo;
    cudaMalloc(&staged.pixels, sizeof row);
    cudaMemcpy(staged.pixels, photo.pixels, sizeof row,
               cudaMemcpyHostToDevice);
    cudaMalloc(&d_photo, sizeof(Photo));
    cudaMemcpy(d_photo, &staged, sizeof(Photo),
               cudaMemcpyHostToDevice);

    brighten<<<1, 3>>>(d_photo);

    cudaMemcpy(photo.pixels, staged.pixels, sizeof row,
               cudaMemcpyDeviceToHost);
    printf("first pixel %d\n", photo.pixels[0]);

    cudaFree(staged.pixels);
    cudaFree(d_photo);
}
